"""The version number."""

VERSION = "0.3.0"
