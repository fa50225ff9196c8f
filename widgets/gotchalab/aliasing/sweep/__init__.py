"""`pytest --aliasing=PACKAGE`: watches a package's functions while its own tests run."""
