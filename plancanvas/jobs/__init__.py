"""All slow or blocking work of the daemon. `runner.py` runs it; most other modules here define jobs.

A job is a function that runs in a worker process, knows nothing of the daemon, and can be stopped at any point.
The daemon imports the job modules in order to name their functions. To keep the renderer out of the daemon's own
process, each job imports the renderer or the comparison inside its body.
"""
