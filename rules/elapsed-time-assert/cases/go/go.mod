module example.com/cases
