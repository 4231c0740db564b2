"""Tehsin, Masood, Kausar and Javed (2015), "A Caption Text Detection Method from Images/Videos ..."."""
