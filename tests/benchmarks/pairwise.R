# Rscript pairwise.R CASES.csv
# The non-additive model as a student would write it in R, a pair at a time, searched by nlm from
# all ones. Prints seconds and the log probability reached.
cases <- as.matrix(read.csv(commandArgs(TRUE)[1]))
x <- cases[, 1:2]
y <- cases[, 3]
n <- length(y)
covf <- function(a, b, hypers) 100 + hypers[2]^2 * exp(-sum(((a - b) / hypers[3:4])^2))
minus_log_prob <- function(gamma) {
  hypers <- gamma^2 + 0.01
  C <- diag(hypers[1]^2, n)
  for (k in 1:n) for (i in 1:k) C[i, k] <- C[i, k] + covf(x[i, ], x[k, ], hypers)
  U <- chol(C)
  sum(backsolve(U, y, transpose = TRUE)^2) / 2 + sum(log(diag(U))) + n * log(2 * pi) / 2
}
time <- system.time(found <- nlm(minus_log_prob, rep(sqrt(0.99), 4), stepmax = 1))
cat(time[["elapsed"]], -found$minimum, "\n")
