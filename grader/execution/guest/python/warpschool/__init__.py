"""What runs beside a student's Python. It compiles, launches and reports, and judges nothing."""
