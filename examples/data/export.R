# Writes the examples' data. Run from the top folder: Rscript examples/data/export.R
#
# mtcars: Motor Trend 1974, by Henderson and Velleman (1981), through R's datasets package.
write.csv(datasets::mtcars, "examples/data/mtcars.csv")
