"""One short recipe per public method, and its result."""
