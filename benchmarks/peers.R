# Times one of R's methods. The folder holds its input, and receives the seconds, the megabytes and the answer.
arguments <- commandArgs(trailingOnly = TRUE)
method <- arguments[1]
in_folder <- function(name) file.path(arguments[2], name)
read_doubles <- function(name) readBin(in_folder(name), "double", file.size(in_folder(name)) / 8)
read_table <- function(name = "table") {
  cells <- read_doubles(name)
  as.dist(matrix(cells, sqrt(length(cells))))
}
megabytes <- function(name) {
  as.numeric(gsub("\\D", "", grep(name, readLines("/proc/self/status"), value = TRUE))) * 1024 / 1e6
}

studies <- c("adonis2", "betadisper", "mantel.partial", "protest", "dbrda")
package <- if (method %in% studies) "vegan" else switch(method, monoMDS = "vegan", metaMDS = "vegan", daisy = "cluster", "stats")
if (!suppressMessages(requireNamespace(package, quietly = TRUE))) quit()
input <- if (method == "daisy") read.csv(in_folder("frame"), stringsAsFactors = TRUE) else read_table()
if (method == "monoMDS") start <- matrix(read_doubles("start"), ncol = 2, byrow = TRUE)
if (method %in% studies) design <- read.csv(in_folder("frame"), stringsAsFactors = TRUE)
if (method == "mantel.partial") others <- lapply(c("other", "given"), read_table)
if (method == "protest") maps <- lapply(c("source", "target"), \(name) matrix(read_doubles(name), ncol = 2, byrow = TRUE))
call <- switch(method,
  cmdscale = function() t(cmdscale(input)),
  cailliez = function() cmdscale(input, add = TRUE)$ac,
  monoMDS = function() t(vegan::monoMDS(input, start)$points),
  metaMDS = function() t(vegan::metaMDS(input, trace = 0)$points),
  adonis2 = function() vegan::adonis2(input ~ group * depth, design, by = "terms")$F[3],
  betadisper = function() vegan::permutest(vegan::betadisper(input, design$group))$statistic,
  mantel.partial = function() vegan::mantel.partial(input, others[[1]], others[[2]])$statistic,
  protest = function() vegan::protest(maps[[1]], maps[[2]])$t0,
  dbrda = function() vegan::dbrda(input ~ group + depth, design)$CCA$eig[1],
  daisy = function() cluster::daisy(input, "gower")
)

set.seed(1)
invisible(gc())
writeLines("5", "/proc/self/clear_refs")
before <- megabytes("VmRSS")
times <- c()
seconds <- as.numeric(arguments[3])
while (sum(times) < seconds * (if (length(times) == 1) 4 else 1) && length(times) < as.numeric(arguments[4])) {
  began <- Sys.time()
  answer <- call()
  times <- c(times, as.numeric(Sys.time() - began, units = "secs"))
  if (length(times) == 1) peak <- megabytes("VmHWM") - before
}
writeBin(c(min(times), peak, as.vector(answer)), in_folder("result"))
