# Times one R expression for script_peers.hpp: Rscript peer.R DIRECTORY ROUNDS
arguments <- commandArgs(trailingOnly = TRUE)
setwd(arguments[1])

columns <- readLines("columns.txt")
rows <- as.integer(columns[1])
numbers <- file("numbers.bin", "rb")
d <- list()
for (column in strsplit(columns[-1], " ")) {
  d[[column[1]]] <- if (column[2] == "factor") factor(readBin(numbers, "integer", rows))
                    else readBin(numbers, "double", rows)
}
close(numbers)
d <- list2DF(d)

suppressPackageStartupMessages(source("setup.txt"))
job <- parse("job.txt")
best <- Inf
for (round in seq_len(as.integer(arguments[2]))) {
  answer <- NULL
  gc()
  start <- Sys.time()
  answer <- eval(job)
  best <- min(best, as.numeric(Sys.time() - start, units = "secs"))
}
writeLines(sprintf("%.17g", c(best, answer)), "result.txt")
