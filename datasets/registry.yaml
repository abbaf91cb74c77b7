# The benchmark data sets. One without a `url` is bundled in this folder.
# `codes` gives names to the classes of a file that numbers them.
# Ovarian is a folder with one spectrum a file: ovarian.sha256 lists them, and `sha256` is the list's.

colon:
  title: Colon tumour and normal tissue
  citation: Alon et al. (1999), PNAS 96:6745-6750
  samples: 62
  features: 2000
  classes: {Normal: 22, Tumor: 40}
  file: colon.arff
  sha256: c510f6cb552d82679585fdfa232bf1d7e68f56552dfe180e8f53ebe78d6778d9
  url: https://raw.githubusercontent.com/goralczyk/feature-selection-comparison/78b24a3448fb4b149f064ac8679d4247ba237c6b/data/Colon.arff

dlbcl:
  title: Diffuse large B-cell and follicular lymphoma
  citation: Shipp et al. (2002), Nature Medicine 8:68-74; genes filtered by Statnikov et al. (2005), Bioinformatics 21:631-643
  samples: 77
  features: 5469
  classes: {DLBCL: 58, FL: 19}
  codes: {"0": DLBCL, "1": FL}
  file: dlbcl.mat
  sha256: 85d99041f90b46e5f16a1ae3e8456355d7ce3d844ea4a18a175e25caeaca5a65
  url: https://raw.githubusercontent.com/zhonghuawu/design/5af4a27b3932e568c800a937aa9d297034abaa85/datas/DLBCL/DLBCL.mat

leukemia:
  title: Acute lymphoblastic and myeloid leukaemia
  citation: Golub et al. (1999), Science 286:531-537
  samples: 72
  features: 7129
  classes: {ALL: 47, AML: 25}
  file: leukemia.arff
  sha256: 1b2d18fda81914dcf3c59194504fbf2ab122330cf981f914a6955ee20f2154f1
  url: https://raw.githubusercontent.com/goralczyk/feature-selection-comparison/78b24a3448fb4b149f064ac8679d4247ba237c6b/data/Leukemia.arff

cns:
  title: Treatment outcome of embryonal brain tumours
  citation: Pomeroy et al. (2002), Nature 415:436-442
  samples: 60
  features: 7129
  classes: {failure: 39, survivor: 21}
  codes: {"0": failure, "1": survivor}
  file: cns.arff
  sha256: 63ef01cad8baa4ce0d623438ae3bb66caab2047701fde0df5a01ba9b71cc8837
  url: https://raw.githubusercontent.com/goralczyk/feature-selection-comparison/78b24a3448fb4b149f064ac8679d4247ba237c6b/data/CNS.arff

prostate:
  title: Prostate tumour and normal tissue
  citation: Singh et al. (2002), Cancer Cell 1:203-209; genes filtered by Statnikov et al. (2005), Bioinformatics 21:631-643
  samples: 102
  features: 10509
  classes: {tumor: 52, normal: 50}
  codes: {"0": tumor, "1": normal}
  file: prostate.arff
  sha256: e273e14ac80739a0cf0346c3190c823349c41b09f415417c2b86bbef225b68cf
  url: https://raw.githubusercontent.com/lyceia/FS-DB/0a44bce1f84c64bcfd457cf4ecacdf504076912f/Prostate_Tumor.arff

ovarian:
  title: Serum mass spectra of ovarian cancer and controls
  citation: Petricoin et al. (2002), The Lancet 359:572-577; NCI release 8-7-02
  samples: 253
  features: 15154
  classes: {Control: 91, Ovarian Cancer: 162}
  file: ovarian
  sha256: ce9f69e481617f004163d4a125ccba939f090c76e41109a7917b0270534aca10
  url: https://raw.githubusercontent.com/MsAlgorith/MS-ALGORITHM-ROI/51be8fbffef356c32ea961da7b25162ad3bbe250/DATOS%20SIN%20PROCESAR/OvarianDataset8-7-02/OvarianDataset8-7-02/

alizadeh:
  title: Two subtypes of diffuse large B-cell lymphoma
  citation: Alizadeh et al. (2000), Nature 403:503-511; genes filtered by de Souto et al. (2008), BMC Bioinformatics 9:497
  samples: 42
  features: 1095
  classes: {DLBCL1: 21, DLBCL2: 21}
  file: alizadeh.txt
  sha256: 32c84ddcf25637a3c644737cd4713796a9f89e3e7921bbdbb1889faf3eebee6d
  url: https://raw.githubusercontent.com/dcyoung/MultinomialRegression/2a8f8b6f77afdf0587f1f9db58356e514c340179/src/data/alizadeh-2000-v1_database.txt

yeoh:
  title: B-cell and T-cell childhood leukaemia
  citation: Yeoh et al. (2002), Cancer Cell 1:133-143; genes filtered by de Souto et al. (2008), BMC Bioinformatics 9:497
  samples: 248
  features: 2526
  classes: {B-ALL: 205, T-ALL: 43}
  file: yeoh.txt
  sha256: 9179714d5ef593df0e8b90b09e3a983c3c168d3705442611e68ab973ce9333e8
  url: https://raw.githubusercontent.com/dcyoung/MultinomialRegression/2a8f8b6f77afdf0587f1f9db58356e514c340179/src/data/yeoh-2002-v1_database.txt

lung:
  title: Lung adenocarcinoma and mesothelioma
  citation: Gordon et al. (2002), Cancer Research 62:4963-4967
  samples: 181
  features: 12533
  classes: {adenocarcinoma: 150, mesothelioma: 31}
  file: lung.RData
  sha256: 09173f9c7b7d30bbbeca08b945755a03ad7601f4560bb185d47e3e441fc096f3
  url: https://raw.githubusercontent.com/ramhiser/datamicroarray/a95f6f68ed3debf48ee54f198435fa12aa655b16/data/gordon.RData

prostate6033:
  title: Prostate tumour and normal tissue, log scale
  citation: Singh et al. (2002), Cancer Cell 1:203-209; prepared by Dettling (2004), Bioinformatics 20:3583-3593
  samples: 102
  features: 6033
  classes: {normal: 50, tumor: 52}
  codes: {"0": normal, "1": tumor}
  file: prostate6033.RData
  sha256: 834b9a449dd122adce672e95185510bd2810b3d878b82dcf2a2b3a5d8cd38a2d
  url: https://raw.githubusercontent.com/cran/spls/e3a2ab62ead4c84f78baf81bd3ecda4e70316961/data/prostate.RData

srbct:
  title: Four small round blue-cell tumours of childhood
  citation: Khan et al. (2001), Nature Medicine 7:673-679
  samples: 63
  features: 2308
  classes: {BL: 8, EWS: 23, NB: 12, RMS: 20}
  file: srbct.csv.gz
  sha256: d5bf6bf11cb1af4fd5af8a44d5bcd00ebe7967a0e8b1729d3e375774b2652fa3

lymphoma:
  title: Three lymphoid malignancies
  citation: Alizadeh et al. (2000), Nature 403:503-511; prepared by Dettling (2004), Bioinformatics 20:3583-3593
  samples: 62
  features: 4026
  classes: {DLBCL: 42, FL: 9, CLL: 11}
  codes: {"0": DLBCL, "1": FL, "2": CLL}
  file: lymphoma.RData
  sha256: 932cc4efeb7fff81b96233eb2e8fd55dc00aa0ccf25c672a4b957dded3c889a8
  url: https://raw.githubusercontent.com/cran/spls/e3a2ab62ead4c84f78baf81bd3ecda4e70316961/data/lymphoma.RData

# Cohorts: independent studies of one `task`, with the same classes and with genes named by symbol.
# `labels` is a sample sheet, and `read` holds options of `load_dataset`. A sample is kept if its
# fields have the values of `only`, and its class is among the `codes`.

tuberculosis-berry:
  task: tuberculosis
  title: Active and latent tuberculosis, Illumina HT-12 v3, whole blood
  citation: Berry et al. (2010), Nature 466:973; GSE19439; prepared by curatedTBData
  samples: 30
  features: 25417
  classes: {active: 13, latent: 17}
  codes: {PTB: active, LTBI: latent}
  read: {label: TBStatus}
  file: cohorts/GSE19439_assay_curated.rda
  sha256: e646776f8e5247a227945c377e008416c2caa02da72f28965b947a18bf2ca69e
  url: https://raw.githubusercontent.com/wejlab/curatedTBData/523b9bc7a2b0f0cc8f515e4a5944a39d2b122a5f/data/GSE19439_assay_curated.rda
  labels:
    file: cohorts/GSE19439_column_data.rda
    sha256: 47320527c3f5ef2dcadbee6774228df05a053d4c9699b312c06ee308fe40e163
    url: https://raw.githubusercontent.com/wejlab/curatedTBData/523b9bc7a2b0f0cc8f515e4a5944a39d2b122a5f/data/GSE19439_column_data.rda

tuberculosis-singhania:
  task: tuberculosis
  title: Active and latent tuberculosis, RNA-seq, whole blood
  citation: Singhania et al. (2018), Nature Communications 9:2308; GSE107992; prepared by curatedTBData
  samples: 47
  features: 13835
  classes: {active: 16, latent: 31}
  codes: {PTB: active, LTBI: latent}
  read: {label: TBStatus}
  file: cohorts/GSE107992_assay_curated.rda
  sha256: dbc51ba407b1e9c54e9571c8049e535ef5132287a18b52dd301213cf57c10fc3
  url: https://raw.githubusercontent.com/wejlab/curatedTBData/523b9bc7a2b0f0cc8f515e4a5944a39d2b122a5f/data/GSE107992_assay_curated.rda
  labels:
    file: cohorts/GSE107992_column_data.rda
    sha256: c3ce34a64673e4387367aa059c27236cdd1b5118a8944cbbe72b22259bfdb959
    url: https://raw.githubusercontent.com/wejlab/curatedTBData/523b9bc7a2b0f0cc8f515e4a5944a39d2b122a5f/data/GSE107992_column_data.rda

tuberculosis-leong2018:
  task: tuberculosis
  title: Active and latent tuberculosis, RNA-seq, whole blood
  citation: Leong et al. (2018), Tuberculosis 109:41; GSE101705; prepared by curatedTBData
  samples: 44
  features: 18699
  classes: {active: 28, latent: 16}
  codes: {PTB: active, LTBI: latent}
  read: {label: TBStatus}
  counts: true
  file: cohorts/GSE101705_assay_curated.rda
  sha256: 65421c2e9f8776ab5872ed06046d0ca985edee4ac947cc9f41bfe19a4d675b61
  url: https://raw.githubusercontent.com/wejlab/curatedTBData/523b9bc7a2b0f0cc8f515e4a5944a39d2b122a5f/data/GSE101705_assay_curated.rda
  labels:
    file: cohorts/GSE101705_column_data.rda
    sha256: 3b4b11ad2826fd8f6a29ffd51276cd0543a9c116670c2a139aa25920b84de7a6
    url: https://raw.githubusercontent.com/wejlab/curatedTBData/523b9bc7a2b0f0cc8f515e4a5944a39d2b122a5f/data/GSE101705_column_data.rda

tuberculosis-leong2020:
  task: tuberculosis
  title: Active and latent tuberculosis, RNA-seq, PBMC
  citation: Leong et al. (2020), Tuberculosis 120:101898; GSE112104; prepared by curatedTBData
  samples: 51
  features: 19729
  classes: {active: 14, latent: 37}
  codes: {PTB: active, LTBI: latent}
  read: {label: TBStatus}
  counts: true
  file: cohorts/GSE112104_assay_curated.rda
  sha256: 26238dcf21a9dfa0212f41b5e66acfce00325d8a49b83a4dcfec42fb2dcee463
  url: https://raw.githubusercontent.com/wejlab/curatedTBData/523b9bc7a2b0f0cc8f515e4a5944a39d2b122a5f/data/GSE112104_assay_curated.rda
  labels:
    file: cohorts/GSE112104_column_data.rda
    sha256: 312512f66861c4c9093bd10aa0d9b99749032e4df506d0df78399813243d69cb
    url: https://raw.githubusercontent.com/wejlab/curatedTBData/523b9bc7a2b0f0cc8f515e4a5944a39d2b122a5f/data/GSE112104_column_data.rda

glioma-freije:
  task: glioma-grade
  title: Glioblastoma and lower-grade glioma, Affymetrix U133A
  citation: Freije et al. (2004), Cancer Research 64:6503; GSE4412; prepared by GlioVis
  samples: 81
  features: 12713
  classes: {GBM: 57, lower grade: 24}
  codes: {IV: GBM, III: lower grade}
  # These four samples repeat another's age, sex and survival.
  read: {sheet: expr, label: Grade, ignore: [survival, status, GSM99460, GSM99518, GSM99532, GSM99540]}
  file: cohorts/Freije.Rds
  sha256: 640811bbb74496fc4da8efd7fb437c1c99e1c4d2f8b8902476b0b66aa54ec55e
  url: https://raw.githubusercontent.com/msquatrito/shiny_GlioVis/eae2ce7852baf0536460fe1080b1ef395c853e59/data/datasets/Freije.Rds

glioma-phillips:
  task: glioma-grade
  title: Glioblastoma and lower-grade glioma, Affymetrix U133A
  citation: Phillips et al. (2006), Cancer Cell 9:157; GSE4271; prepared by GlioVis
  samples: 77
  features: 12703
  classes: {GBM: 56, lower grade: 21}
  codes: {IV: GBM, III: lower grade}
  read: {sheet: expr, label: Grade, ignore: [survival, status]}
  only: {Recurrence: Primary}
  file: cohorts/Phillips.Rds
  sha256: 5b028c10e82a02ce9e67932e1467648041e9bf52a5e917377b9a5edcc6146c09
  url: https://raw.githubusercontent.com/msquatrito/shiny_GlioVis/eae2ce7852baf0536460fe1080b1ef395c853e59/data/datasets/Phillips.Rds

glioma-nutt:
  task: glioma-grade
  title: Glioblastoma and lower-grade glioma, Affymetrix U95Av2
  citation: Nutt et al. (2003), Cancer Research 63:1602; prepared by GlioVis
  samples: 50
  features: 8632
  classes: {GBM: 28, lower grade: 22}
  codes: {GBM: GBM, Oligodendroglioma: lower grade}
  read: {sheet: expr, label: Histology, ignore: [survival, status]}
  file: cohorts/Nutt.Rds
  sha256: 64e4b07ab8a5a5a062e8bf0adda3607d545568db5e296f1259f0ba43bfd0eef1
  url: https://raw.githubusercontent.com/msquatrito/shiny_GlioVis/eae2ce7852baf0536460fe1080b1ef395c853e59/data/datasets/Nutt.Rds

glioma-vital:
  task: glioma-grade
  title: Glioblastoma and lower-grade glioma, Affymetrix U133 Plus 2
  citation: Vital et al. (2010), Neuro-Oncology 12:991; GSE43289; prepared by GlioVis
  samples: 40
  features: 20155
  classes: {GBM: 28, lower grade: 12}
  codes: {IV: GBM, III: lower grade, II: lower grade, I: lower grade}
  read: {sheet: expr, label: Grade, ignore: [survival, status]}
  file: cohorts/Vital.Rds
  sha256: 1d67b998db9c8a182b7d0ed9530d029a5b601717ffe44a0b5cd669218614bb44
  url: https://raw.githubusercontent.com/msquatrito/shiny_GlioVis/eae2ce7852baf0536460fe1080b1ef395c853e59/data/datasets/Vital.Rds

serous-karlan:
  task: ovarian-histotype
  title: Serous and other ovarian carcinoma, Agilent 1A v2 two-colour
  citation: Karlan et al. (2014), Gynecologic Oncology 132:334; GSE51088; prepared by curatedOvarianData
  samples: 114
  features: 8211
  classes: {non-serous: 14, serous: 100}
  codes: {ser: serous, clearcell: non-serous, endo: non-serous, mucinous: non-serous}
  read: {label: histological_type}
  only: {sample_type: tumor}
  file: cohorts/GSE51088_eset.rda
  sha256: 20f44d510f06819ebd0fa409cfcfc6a89244f38db5ad00169edea570bc5171de
  url: https://raw.githubusercontent.com/waldronlab/curatedOvarianData/1ef83184773948a02a5f5da214229e281f174f8c/data/GSE51088_eset.rda

serous-ouellet:
  task: ovarian-histotype
  title: Serous and other ovarian carcinoma, Affymetrix Hu6800
  citation: Ouellet et al. (2005), Oncogene 24:4672; GSE6822; prepared by curatedOvarianData
  samples: 52
  features: 5251
  classes: {non-serous: 16, serous: 36}
  codes: {ser: serous, clearcell: non-serous, endo: non-serous, mucinous: non-serous}
  read: {label: histological_type}
  only: {sample_type: tumor}
  file: cohorts/GSE6822_eset.rda
  sha256: aa8549fa15283f976794ee9314fbcf889b7132ea1eebc63041ca12abb11452b4
  url: https://raw.githubusercontent.com/waldronlab/curatedOvarianData/1ef83184773948a02a5f5da214229e281f174f8c/data/GSE6822_eset.rda

serous-marchini:
  task: ovarian-histotype
  title: Serous and other ovarian carcinoma, Agilent cDNA two-colour
  citation: Marchini et al. (2008), Clinical Cancer Research 14:7850; GSE8842; prepared by curatedOvarianData
  samples: 67
  features: 6536
  classes: {non-serous: 43, serous: 24}
  codes: {ser: serous, clearcell: non-serous, endo: non-serous, mucinous: non-serous}
  read: {label: histological_type}
  only: {sample_type: tumor}
  file: cohorts/GSE8842_eset.rda
  sha256: 311d99f0c18cf012503ab9bd13ddb9c1437e03256394cee2726087b343856746
  url: https://raw.githubusercontent.com/waldronlab/curatedOvarianData/1ef83184773948a02a5f5da214229e281f174f8c/data/GSE8842_eset.rda

ovary-karlan:
  task: ovarian-tumour
  title: Ovarian carcinoma and normal tissue, Agilent 1A v2 two-colour
  citation: Karlan et al. (2014), Gynecologic Oncology 132:334; GSE51088; prepared by curatedOvarianData
  samples: 138
  features: 8211
  classes: {normal: 15, tumour: 123}
  codes: {tumor: tumour, healthy: normal}
  read: {label: sample_type}
  file: cohorts/GSE51088_eset.rda
  sha256: 20f44d510f06819ebd0fa409cfcfc6a89244f38db5ad00169edea570bc5171de
  url: https://raw.githubusercontent.com/waldronlab/curatedOvarianData/1ef83184773948a02a5f5da214229e281f174f8c/data/GSE51088_eset.rda

ovary-yoshihara:
  task: ovarian-tumour
  title: Ovarian carcinoma and normal tissue, Agilent 1A v2
  citation: Yoshihara et al. (2009), Cancer Science 100:1421; GSE12470; prepared by curatedOvarianData
  samples: 53
  features: 16889
  classes: {normal: 10, tumour: 43}
  codes: {tumor: tumour, healthy: normal}
  read: {label: sample_type}
  file: cohorts/GSE12470_eset.rda
  sha256: 3bcb2003d46374937dfec89e9ef5cc7c8977434796e98f94ed13d398a602a0b4
  url: https://raw.githubusercontent.com/waldronlab/curatedOvarianData/1ef83184773948a02a5f5da214229e281f174f8c/data/GSE12470_eset.rda

aml-verhaak:
  task: aml-karyotype
  title: Three karyotypes of acute myeloid leukaemia, Affymetrix U133 Plus 2
  citation: Verhaak et al. (2009), Haematologica 94:131; GSE6891; prepared by MetaOmics
  samples: 89
  features: 1134
  classes: {inv(16): 33, t(15;17): 21, t(8;21): 35}
  file: cohorts/aml_study1.csv
  sha256: 877e7a1c5d96f366b2a03a7f16d6444abf6e80f7b6fc3c78d3a2e356d142e8ff
  url: https://raw.githubusercontent.com/metaOmics/metaOmics/7626982219db4646c3c5ecf721a75d59914915e1/data/example/study1.csv
  labels:
    file: cohorts/aml_study1.label.csv
    sha256: 4eee92f54daccc76a466b02aad0a9506d4a284042ebd3f59266a9764d80cc148
    url: https://raw.githubusercontent.com/metaOmics/metaOmics/7626982219db4646c3c5ecf721a75d59914915e1/data/example/study1.label.csv

aml-balgobind:
  task: aml-karyotype
  title: Three karyotypes of acute myeloid leukaemia, Affymetrix U133 Plus 2
  citation: Balgobind et al. (2011), Haematologica 96:221; GSE17855; prepared by MetaOmics
  samples: 74
  features: 1134
  classes: {inv(16): 27, t(15;17): 19, t(8;21): 28}
  file: cohorts/aml_study2.csv
  sha256: baef71e19fa9cb2bbf3274bb1447e24ef395abece41dcbfa477f5ee24f281610
  url: https://raw.githubusercontent.com/metaOmics/metaOmics/7626982219db4646c3c5ecf721a75d59914915e1/data/example/study2.csv
  labels:
    file: cohorts/aml_study2.label.csv
    sha256: 4e586141bef0f90fd68282035dcbd1df7b4434213a0238af4ed62a7fa1d8b506
    url: https://raw.githubusercontent.com/metaOmics/metaOmics/7626982219db4646c3c5ecf721a75d59914915e1/data/example/study2.label.csv

aml-kohlmann:
  task: aml-karyotype
  title: Three karyotypes of acute myeloid leukaemia, Affymetrix U133 Plus 2
  citation: Kohlmann et al. (2008), British Journal of Haematology 142:802; GSE13159; prepared by MetaOmics
  samples: 105
  features: 1134
  classes: {inv(16): 28, t(15;17): 37, t(8;21): 40}
  file: cohorts/aml_study3.csv
  sha256: e6c9500b1368d467ab9b0613dad9f7e63c7c3b66b7cea04329ee3342e2be58d4
  url: https://raw.githubusercontent.com/metaOmics/metaOmics/7626982219db4646c3c5ecf721a75d59914915e1/data/example/study3.csv
  labels:
    file: cohorts/aml_study3.label.csv
    sha256: 281639b70d790c0174cbb85359ce37ee4b7340cfe685966c3ca82547a14221cf
    url: https://raw.githubusercontent.com/metaOmics/metaOmics/7626982219db4646c3c5ecf721a75d59914915e1/data/example/study3.label.csv

prostate-welsh:
  task: prostate-tumour
  title: Prostate tumour and normal tissue, Affymetrix U95A
  citation: Welsh et al. (2001), Cancer Research 61:5974; prepared by MetaOmics (the study is inferred from its size)
  samples: 34
  features: 8798
  classes: {normal: 9, tumour: 25}
  codes: {"0": normal, "1": tumour}
  file: cohorts/prostate_study1.csv
  sha256: eae52f711fe4507a47fe8692a8f65c9d683e784238b9613b5bbcf1369694e16e
  url: https://raw.githubusercontent.com/metaOmics/metaOmics/d066250e209ac4b0f3601e0b6ded2a08754e8df6/data/example/prostate/study1.csv
  labels:
    file: cohorts/prostate_study1.label.csv
    sha256: 4a4eebed14672c93e3b3ea633782d5be698535efcb8fdd08ddb39d0cf028a50e
    url: https://raw.githubusercontent.com/metaOmics/metaOmics/d066250e209ac4b0f3601e0b6ded2a08754e8df6/data/example/prostate/study1.label.csv

prostate-tomlins:
  task: prostate-tumour
  title: Prostate tumour and normal tissue, cDNA two-colour
  citation: Tomlins et al. (2007), Nature Genetics 39:41; GSE6099; prepared by MetaOmics (the study is inferred from its size)
  samples: 57
  features: 9703
  classes: {normal: 27, tumour: 30}
  codes: {"0": normal, "1": tumour}
  file: cohorts/prostate_study8.csv
  sha256: ec65ed3c792ce6ee99426fc19b838ece8b798f00791f9173165a70df9656420f
  url: https://raw.githubusercontent.com/metaOmics/metaOmics/d066250e209ac4b0f3601e0b6ded2a08754e8df6/data/example/prostate/study8.csv
  labels:
    file: cohorts/prostate_study8.label.csv
    sha256: caa8e13edc82ba2692d520ab40e8a25fab4dd48623c97f86983f330c520ab212
    url: https://raw.githubusercontent.com/metaOmics/metaOmics/d066250e209ac4b0f3601e0b6ded2a08754e8df6/data/example/prostate/study8.label.csv
