"""One review service, and around it the control socket, the web server, the watcher and the reaper."""
