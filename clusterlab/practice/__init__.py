"""Problems for pen and paper, each with its full working."""
