"""Readers that turn nflverse files, Big Data Bowl files and states files into validated frames."""
