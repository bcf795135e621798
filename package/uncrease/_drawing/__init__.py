"""The colours and shapes that the plots and the report share."""
