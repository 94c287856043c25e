"""Tournaments: the schedule, one game, pools of workers, the record, ratings and exports."""
