"""Studies of Catchup."""
