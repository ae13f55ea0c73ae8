"""Derek's hex campaign."""
