"""The model servers that the peers use, on loopback."""
