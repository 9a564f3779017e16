# Usage: Rscript lme4.R ROWS.csv FORMULA METHOD REPEATS
# METHOD is reml, ml or binomial. A column "weight" gives the weights. Prints kind,group,name,value,error as CSV.
# With REPEATS above 0, it times lme4's default optimizer; with 0, it converges tightly, for reference values.
suppressMessages({
  library(lme4)
  library(splines)
})
arguments <- commandArgs(trailingOnly = TRUE)
rows <- read.csv(arguments[1], na.strings = "", stringsAsFactors = TRUE)
formula <- as.formula(arguments[2], env = globalenv())
method <- arguments[3]
repeats <- as.integer(arguments[4])
row_weights <- rows[["weight"]]
tight <- list(optimizer = "bobyqa", optCtrl = list(rhoend = 1e-9, maxfun = 1e5))

fit_model <- function() {
  if (method == "binomial") {
    control <- do.call(glmerControl, if (repeats) list() else c(tight, tolPwrss = 1e-13))
    glmer(formula, rows, binomial, control, weights = row_weights)
  } else {
    lmer(formula, rows, method == "reml", do.call(lmerControl, if (repeats) list() else tight), weights = row_weights)
  }
}
seconds <- numeric(max(repeats, 1))
for (index in seq_along(seconds)) seconds[index] <- system.time(fit <- suppressMessages(fit_model()))[["elapsed"]]

standard_errors <- sqrt(diag(as.matrix(suppressWarnings(vcov(fit, use.hessian = FALSE)))))
covariances <- as.data.frame(VarCorr(fit))
effects <- as.data.frame(ranef(fit))
build_rows <- function(kind, group, name, value, error = NA) data.frame(kind, group, name, value, error)
write.csv(row.names = FALSE, rbind(
  build_rows("seconds", "", "", median(seconds)),
  build_rows("criterion", "", "", -2 * as.numeric(logLik(fit))),
  build_rows("aic", "", "", AIC(fit)),
  build_rows("fixed", "", names(fixef(fit)), fixef(fit), standard_errors),
  build_rows("covariance", covariances$grp, paste(covariances$var1, covariances$var2), covariances$vcov),
  build_rows("effect", paste(effects$grpvar, effects$term), effects$grp, effects$condval, effects$condsd),
  build_rows("fitted", "", "", head(fitted(fit), 5))
))
