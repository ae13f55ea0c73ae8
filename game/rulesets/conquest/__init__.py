"""Conquest: exploration, colonization and research, in Minimalist, Maximalist and Radical variants."""
