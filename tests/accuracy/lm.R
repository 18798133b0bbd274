# Rscript lm.R FORMULA DATA ANSWER: writes sigma, then each coefficient and its standard error.
# What R cannot estimate is written as zero, which has no correct digit.
arguments <- commandArgs(trailingOnly = TRUE)
fit <- lm(as.formula(arguments[1]), read.table(arguments[2], header = TRUE))
values <- suppressWarnings(c(sigma(fit), rbind(coef(fit), sqrt(diag(vcov(fit))))))
values[!is.finite(values)] <- 0
writeLines(sprintf("%.21g", values), arguments[3])
