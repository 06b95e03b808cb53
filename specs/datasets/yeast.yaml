# Yeast (Elisseeff and Weston 2001), in Mulan's split.
# download.sh, beside this file, fetches the data.
hgl: 1
name: Yeast
train: yeast/yeast-train.arff
test: yeast/yeast-test.arff
labels: yeast/yeast.xml
