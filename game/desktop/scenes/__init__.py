"""The scenes and dialogs used outside a running campaign."""
