"""The Universal Game Interface: a client for outside engines, and a server for ours."""
