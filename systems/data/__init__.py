"""Reading and checking data files."""
