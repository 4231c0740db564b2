"""The only user of PyAV."""
