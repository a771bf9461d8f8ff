"""The pages that show results, and the static site that holds them."""
