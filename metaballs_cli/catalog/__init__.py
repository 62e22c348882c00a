"""The names that users choose from, with the traits of each.

Everything may read these tables, `--help` included. So an entry imports its code only when that is asked for.
"""
