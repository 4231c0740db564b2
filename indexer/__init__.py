"""The library: it never prints, exits or reads global settings."""
