"""The saved format, its versions and migrations, and the folder of projects."""
