"""The course as a site that needs no Python and no network."""
