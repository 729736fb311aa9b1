"""The attached browsers: their pages, tabs and notifications."""
