"""Maps, and the measures that every map shares."""
