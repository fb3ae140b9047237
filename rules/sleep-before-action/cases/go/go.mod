module example.test/radio

go 1.22
