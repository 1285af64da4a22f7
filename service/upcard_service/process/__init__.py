"""Starting and stopping: one replica, or several workers that share their ports."""
