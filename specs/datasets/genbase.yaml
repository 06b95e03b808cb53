# Genbase (Diplaris et al. 2005), in Mulan's split. download.sh, beside this file, fetches the data.
# The paper does not list the columns of its two views; we divide them by their PROSITE prefix.
hgl: 1
name: Genbase
train: genbase/genbase-train.arff
test: genbase/genbase-test.arff
labels: genbase/genbase.xml
id: protein
views:
  patterns:
    columns: ["PS0*", "PS6*"]
  profiles:
    columns: ["PS5*"]
