"""What people know of their videos: fields from file names and from spreadsheets."""
