"""All that can be slow: jobs on a plan's texts. They know nothing of the daemon, and can be stopped anywhere."""
