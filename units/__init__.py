"""Touches machines: readings, actions and the fixed commands behind them."""
