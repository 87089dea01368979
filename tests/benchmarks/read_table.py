import sys

import pandas as pd

table = pd.read_csv(sys.argv[1])
numbers = table.select_dtypes("number")
_, cities = table["city"].factorize()
print(len(table))
print(numbers.isna().sum().sum())
print(round(numbers.sum().sum()))
print(len(cities))
