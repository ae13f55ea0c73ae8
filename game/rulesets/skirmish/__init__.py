"""A single battle on the board, without a campaign."""
