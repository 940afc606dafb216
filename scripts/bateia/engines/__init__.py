"""The databases that bateia runs on. Nothing outside this package names one."""
