// Plays a glTF file with three.js's own mixer, and gives every vertex at each moment.
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

export async function run({ model, moments }) {
  const blank = "data:image/gif;base64,R0lGODlhAQABAAAAACwAAAAAAQABAAACAkQBADs=";
  const manager = new THREE.LoadingManager().setURLModifier((url) => (/\.(jpg|png)$/.test(url) ? blank : url));
  const { scene, animations } = await new GLTFLoader(manager).loadAsync(model);
  return moments.map(([name, time]) => {
    const mixer = new THREE.AnimationMixer(scene);
    for (const clip of animations.filter((each) => name === "all" || each.name === name)) {
      Object.assign(mixer.clipAction(clip), { loop: THREE.LoopOnce, clampWhenFinished: true }).play();
    }
    mixer.setTime(time + 1e-6);
    scene.updateMatrixWorld(true);
    const points = scene.getObjectsByProperty("isMesh", true).flatMap((mesh) => Array.from(
      { length: mesh.geometry.attributes.position.count },
      (_, i) => mesh.getVertexPosition(i, new THREE.Vector3()).applyMatrix4(mesh.matrixWorld).toArray()));
    mixer.stopAllAction();
    return { points, duration: Math.max(...animations.map((each) => (name === "all" || each.name === name) * each.duration)) };
  });
}
