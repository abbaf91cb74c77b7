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
