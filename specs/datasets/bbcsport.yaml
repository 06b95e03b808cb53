# BBCSport (Greene and Cunningham 2006): 544 articles on five sports, in two views.
# download.sh, beside this file, fetches the data.
hgl: 1
name: BBCSport
class: {file: matlab/BBCSport.mat, variable: y}
views:
  first: {file: matlab/BBCSport.mat, variable: "X{1}", transform: [l2]}
  second: {file: matlab/BBCSport.mat, variable: "X{2}", transform: [l2]}
split: {test_fraction: 0.9}
