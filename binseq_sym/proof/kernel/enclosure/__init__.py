"""Ball arithmetic: values of terms, with proved error bounds."""
