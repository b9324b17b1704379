"""All that can be slow: jobs on a plan's texts. They know nothing of the daemon, and can be stopped anywhere.

The daemon imports these modules to name their jobs, so each job imports the renderer or the comparison itself.
"""
