"""What surrounds the views: the window, its menus, toolbar, files and messages."""
