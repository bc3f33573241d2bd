# Rscript additive.R TRAIN.csv TEST.csv
# mgcv's additive model for the last column. Prints seconds, then the predictions at TEST.csv.
suppressMessages(library(mgcv))
args <- commandArgs(TRUE)
train <- read.csv(args[1], stringsAsFactors = TRUE)
test <- read.csv(args[2])
inputs <- head(names(train), -1)
smooth <- sapply(train[inputs], function(v) is.numeric(v) && length(unique(v)) >= 10)
model <- reformulate(ifelse(smooth, sprintf("s(%s)", inputs), inputs), tail(names(train), 1))
for (name in inputs[sapply(train[inputs], is.factor)]) {  # it refuses a level that it has not seen
  test[!test[[name]] %in% levels(train[[name]]), name] <- names(which.max(table(train[[name]])))
}
time <- system.time(means <- predict(gam(model, data = train, method = "REML"), test))
cat(time[["elapsed"]], means, "\n")
