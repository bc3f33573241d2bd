# Our spline's model, fitted by mgcv instead. From the top folder:
#   Rscript tests/expected/ethanol_spline.R > tests/expected/ethanol_spline.txt
suppressMessages(library(mgcv))
runs <- read.csv("data/ethanol.csv")
hinges <- function(x) {
  u <- (x - min(x)) / diff(range(x))
  count <- min(40, length(unique(u)) - 2, length(u) %/% 3)
  pmax(outer(u, quantile(unique(u), seq_len(count) / (count + 1)), "-"), 0)
}
A <- hinges(runs$C)
B <- hinges(runs$E)
ridges <- list(A = list(diag(ncol(A))), B = list(diag(ncol(B))))
fit <- gam(NOx ~ C + E + A + B, data = runs, paraPen = ridges, method = "REML")
cat(sprintf("%.6f", fitted(fit)), fill = 90)
