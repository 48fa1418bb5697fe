import tensorflow as tf
from gradient_cases import case, raw, real

f64 = tf.float64


def as_list(x):
    return raw.TensorListFromTensor(tensor=x * x, element_shape=-1)


def stacked(handle):
    return raw.TensorListStack(input_handle=handle, element_shape=[2], element_dtype=f64)


def popped(x):
    rest, last = raw.TensorListPopBack(
        input_handle=as_list(x), element_shape=[2], element_dtype=f64
    )
    return stacked(rest) * last


def last_only(x):
    return raw.TensorListPopBack(input_handle=as_list(x), element_shape=[2], element_dtype=f64)[1]


def item(handle, index):
    return raw.TensorListGetItem(
        input_handle=handle, index=index, element_shape=[2], element_dtype=f64
    )


def gathered(x, indices):
    return raw.TensorListGather(
        input_handle=as_list(x), indices=indices, element_shape=[2], element_dtype=f64
    )


def scattered_into(x, y, indices):
    return stacked(
        raw.TensorListScatterIntoExistingList(
            input_handle=as_list(x), tensor=y * y, indices=indices
        )
    )


def split(x):
    return raw.TensorListSplit(tensor=x * x, element_shape=[-1, 2], lengths=[1, 2])


def optional(x, y):
    both = raw.OptionalFromValue(components=[x * x, y])
    x, y = raw.OptionalGetValue(optional=both, output_types=[f64, f64], output_shapes=[None, None])
    return x * y


x, y = real(3, 2), real(2)
REPEATS = "it takes no account of repeated indices"
case("TensorListFromTensor TensorListStack", lambda x: stacked(as_list(x)), x)
case(
    "TensorListPushBack",
    lambda x, y: stacked(raw.TensorListPushBack(input_handle=as_list(x), tensor=y * y)),
    x,
    y,
)
case("TensorListPopBack", popped, x)
case("TensorListPopBack", last_only, x, python="it leaves out the elements that have no gradient")
case("TensorListGetItem", lambda x: item(as_list(x), 1) * item(as_list(x), 2), x)
case(
    "TensorListSetItem",
    lambda x, y: stacked(raw.TensorListSetItem(input_handle=as_list(x), index=1, item=y * y)),
    x,
    y,
)
for size in (2, 4):
    case(
        "TensorListResize",
        lambda x, n: stacked(raw.TensorListResize(input_handle=as_list(x), size=n)),
        x,
        size,
    )
case("TensorListGather", gathered, x, [2, 0])
case("TensorListGather", gathered, x, [2, 0, 2], python=REPEATS)
case(
    "TensorListScatter",
    lambda x: stacked(raw.TensorListScatter(tensor=x * x, indices=[2, 0, 1], element_shape=[2])),
    x,
)
case(
    "TensorListScatterV2",
    lambda x: stacked(
        raw.TensorListScatterV2(tensor=x * x, indices=[3, 0, 1], element_shape=[2], num_elements=5)
    ),
    x,
)
case("TensorListScatterIntoExistingList", scattered_into, x, real(2, 2), [2, 0])
case("TensorListScatterIntoExistingList", scattered_into, x, real(3, 2), [3, 0, 3], python=REPEATS)
case(
    "TensorListSplit TensorListConcat",
    lambda x: raw.TensorListConcat(input_handle=split(x), element_dtype=f64),
    x,
)
case(
    "TensorListConcatV2",
    lambda x: raw.TensorListConcatV2(
        input_handle=split(x),
        element_shape=[-1, 2],
        leading_dims=tf.zeros([0], tf.int64),
        element_dtype=f64,
    ),
    x,
)
case("OptionalFromValue OptionalGetValue", optional, x, y)
