# Rscript mgcv.R TRAIN.csv TEST.csv METHOD
# For each table in TRAIN.csv, prints: seconds, the interaction's p-value, predictions at TEST.csv.
suppressMessages(library(mgcv))
args <- commandArgs(TRUE)
train <- read.csv(args[1])
test <- read.csv(args[2])
for (cases in split(train, train$table)) {
  time <- system.time(fit <- gam(y ~ s(a) + s(b) + ti(a, b), data = cases, method = args[3]))
  cat(time[["elapsed"]], summary(fit)$s.table[3, 4], predict(fit, test), "\n")
}
